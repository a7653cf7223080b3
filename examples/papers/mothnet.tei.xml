<?xml version="1.0" encoding="UTF-8"?>
<!-- MADE UP as an example for kgbuild. The paper, its authors, its results and its references do not exist. -->
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt><title level="a" type="main">MothNet: Recognising Night-Flying Insects from Light-Trap Images</title></titleStmt>
      <publicationStmt><date type="published" when="2016"/></publicationStmt>
      <sourceDesc>
        <biblStruct>
          <analytic>
            <author><persName><forename>Ilse</forename><surname>Varnhagen</surname></persName></author>
            <author><persName><forename>Kwame</forename><surname>Dorrit</surname></persName></author>
          </analytic>
        </biblStruct>
      </sourceDesc>
    </fileDesc>
    <profileDesc>
      <abstract>
        <p>Ecologists photograph thousands of moths each night but can identify only a few. We propose MothNet, a
          small network for species recognition in light-trap images. On the LightTrap-20K dataset, MothNet
          outperforms hand-crafted descriptors by a wide margin.</p>
      </abstract>
    </profileDesc>
  </teiHeader>
  <text>
    <body>
      <div>
        <head n="1">Introduction</head>
        <p>Moths are good indicators of the health of a habitat, yet counting them takes an expert many hours. In
          this paper, we introduce MothNet, which learns wing patterns directly from pixels. Our main contribution
          is to show that MothNet needs no manual alignment of the specimen.</p>
      </div>
      <div>
        <head n="2">Related Work</head>
        <p>Early systems relied on vein descriptors such as WingSIFT <ref type="bibr" target="#b0">[1]</ref>, which
          fail on worn specimens. Other authors have applied hidden Markov models to the sound of wing beats. Large
          networks such as AlexNet have been successful in general image classification, but are too slow for a
          field station.</p>
      </div>
      <div>
        <head n="3">Method</head>
        <p>MothNet has five convolutional layers followed by two dense layers. We apply dropout to both dense
          layers. We train MothNet with stochastic gradient descent (SGD) for forty epochs.</p>
      </div>
      <div>
        <head n="4">Experiments</head>
        <p>We evaluate on the LightTrap-20K dataset <ref type="bibr" target="#b1">[2]</ref>, which has 20,000 images
          of 120 species. We compare MothNet with WingSIFT <ref type="bibr" target="#b0">[1]</ref> and with a
          support vector machine (SVM) trained on colour histograms. Table 1 shows that MothNet outperforms WingSIFT
          by eleven points of accuracy.</p>
      </div>
      <div>
        <head n="5">Conclusion</head>
        <p>We have presented MothNet, a simple and accurate model for moth recognition.</p>
      </div>
      <figure type="table">
        <head>Table 1</head>
        <figDesc>Comparison of accuracy on LightTrap-20K.</figDesc>
        <table>
          <row><cell>Method</cell><cell>Top-1</cell><cell>Top-5</cell></row>
          <row><cell>SVM</cell><cell>52.4</cell><cell>70.3</cell></row>
          <row><cell>WingSIFT [1]</cell><cell>60.1</cell><cell>78.8</cell></row>
          <row><cell>MothNet (ours)</cell><cell>71.3</cell><cell>88.0</cell></row>
        </table>
      </figure>
    </body>
    <back>
      <div type="references">
        <listBibl>
          <biblStruct xml:id="b0">
            <analytic>
              <title level="a" type="main">Describing Wings by Their Veins</title>
              <author><persName><forename>Paavo</forename><surname>Lindqvarn</surname></persName></author>
            </analytic>
            <monogr><imprint><date type="published" when="2012"/></imprint></monogr>
          </biblStruct>
          <biblStruct xml:id="b1">
            <analytic>
              <title level="a" type="main">Twenty Thousand Nights at the Light Trap</title>
              <author><persName><forename>Noor</forename><surname>Haddeby</surname></persName></author>
            </analytic>
            <monogr><imprint><date type="published" when="2014"/></imprint></monogr>
          </biblStruct>
        </listBibl>
      </div>
    </back>
  </text>
</TEI>
